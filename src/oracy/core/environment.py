"""What other libraries read from the environment as they load."""

NO_TELEMETRY = {
    # Else ONNX Runtime stores a device's id and reports to Microsoft as soon as it is imported.
    "ORT_DISABLE_TELEMETRY": "1",
    # The one download then says nothing of this machine, and hf-xet reports nothing on it.
    "HF_HUB_DISABLE_TELEMETRY": "1",
}

# We spread the work over the cores ourselves, and their threads would only fight ours.
ONE_THREAD = {
    f"{library}_THREADS": "1"
    for library in ("OMP_NUM", "OPENBLAS_NUM", "MKL_NUM", "VECLIB_MAXIMUM", "RAYON_NUM")
}
