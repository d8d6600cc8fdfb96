"""Statistics of players and pairs, and the club's records, from the totals of matches."""
