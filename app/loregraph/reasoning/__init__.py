"""Rules, their two written forms, and the reasoner that runs them."""
