"""`kl denoise`: the method, and the files that it reads and writes back in the same form."""
