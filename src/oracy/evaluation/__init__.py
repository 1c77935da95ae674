"""Agreement, standards, fairness, simulations and drift."""
