"""A text as it is read aloud: its figures, abbreviations and heteronyms, to words and back."""
