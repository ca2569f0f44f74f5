"""Figures of dead, injured and missing, as the posts claim them."""
