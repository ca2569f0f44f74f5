"""What a saved model carries. These files are copied into it, and import no other of fac-bert."""
