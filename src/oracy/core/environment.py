"""What other libraries read from the environment as they load."""

# We spread the work over the cores ourselves, and their threads would only fight ours.
ONE_THREAD = {
    f"{library}_THREADS": "1"
    for library in ("OMP_NUM", "OPENBLAS_NUM", "MKL_NUM", "VECLIB_MAXIMUM", "RAYON_NUM")
}
