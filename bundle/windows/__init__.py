"""What only the Windows bundle carries."""
