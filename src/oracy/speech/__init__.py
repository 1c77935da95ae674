"""Everything about sound that needs a pretrained model."""
