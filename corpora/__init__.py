"""Sample corpora, installed as lexibuild.corpora."""
