"""What a results folder holds, as types, and how older formats are converted."""
