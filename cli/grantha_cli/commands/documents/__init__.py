"""Commands that read documents, bring them in and take them back."""
