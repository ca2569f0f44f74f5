"""What a team has received and decided: the event, and the jobs that fill it or a results file."""
