"""The model without its variables: ground operators, conditions and states."""
