"""One round for two on a small set, walked whole: exact best responses, and an equilibrium."""
