"""What patterns add to a pretrained model."""
