"""What a built lexicon says of its corpus: examples, subjects, groups, and the page that shows them."""
