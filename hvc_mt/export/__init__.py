"""Selected complements as features, rules and exchange formats."""
