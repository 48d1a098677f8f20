"""The three logistic regressions that sort candidates."""
