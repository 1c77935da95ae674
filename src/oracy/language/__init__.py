"""Everything about words that needs a pretrained model."""
