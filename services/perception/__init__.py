"""Earlier beliefs and a new observation to beliefs."""
