"""Language files, installed as lexibuild.patterns."""
