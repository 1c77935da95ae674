"""The power spectra of frames."""

import numpy as np

from oracy.core.audio import Samples


def power_spectra(frames: Samples, size: int | None = None) -> Samples:
    """Of each row, filled with zeros to `size`."""
    rows, width = frames.shape
    size = size or width
    filled = np.zeros((rows, size), np.float32)
    np.multiply(frames, size, out=filled[:, :width])
    # NumPy is four times slower if it does the filling, or if it has no `norm`: that takes doubles.
    spectra = np.fft.rfft(filled, norm="forward")
    return np.asarray(spectra.real**2 + spectra.imag**2, np.float32)
