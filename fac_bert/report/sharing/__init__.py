"""What is taken out of a report before it leaves the team."""
