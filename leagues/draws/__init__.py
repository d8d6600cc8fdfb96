"""Who plays whom. Each draw is a pure function of the rounds before it and a seed."""
