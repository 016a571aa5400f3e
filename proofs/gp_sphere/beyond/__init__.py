"""Results that the paper does not have: its conjecture, explicit constants, and bounds with no hidden constant."""
