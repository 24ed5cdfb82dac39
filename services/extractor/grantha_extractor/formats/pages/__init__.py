"""From rows of print to passages, whether a text layer or OCR gave the rows."""
