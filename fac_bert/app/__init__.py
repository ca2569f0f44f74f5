"""The desk: the report's page served live, on which a team works one event together."""
