"""What Railbird keeps on disk."""
