"""Whisper of any size, as a recogniser."""

from oracy.core.audio import Samples
from oracy.core.device import Device, device
from oracy.speech.recognizer import Token
from oracy.speech.whisper.decoder import Decoder
from oracy.speech.whisper.encoder import Encoder
from oracy.speech.whisper.weights import whisper_folder


class Whisper:
    def __init__(self, size: str) -> None:
        cuda = device() is Device.CUDA
        folder = whisper_folder(size, quantized=not cuda)
        self.encode = Encoder(folder, cuda=cuda)
        self.decode = Decoder(folder, cuda=cuda)

    def recognize(self, samples: Samples) -> list[Token]:
        return self.decode(self.encode(samples)).tokens
