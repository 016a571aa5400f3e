"""What the moves on sums, products and integrals share: closed forms, bounds, and values at samples."""
