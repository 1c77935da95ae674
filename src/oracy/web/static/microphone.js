// The microphone: its level, and recordings from it.

const PIECE_MS = 250;
const QUIETEST_DB = -65;
const MOMENT_SAMPLES = 2048;

/** From 0 (silence) to 1 (full scale), even in decibels. */
function levelOf(samples) {
  const power = samples.reduce((sum, sample) => sum + sample * sample, 0) / samples.length;
  return Math.max(0, 1 - (10 * Math.log10(power)) / QUIETEST_DB);
}

/** The level of a recording's loudest moment. Unlike the live level, it needs no loudspeaker. */
export async function loudest(recording) {
  const context = new OfflineAudioContext(1, 1, 48000);
  const samples = (await context.decodeAudioData(await recording.arrayBuffer())).getChannelData(0);
  let most = 0;
  for (let at = 0; at < samples.length; at += MOMENT_SAMPLES) {
    most = Math.max(most, levelOf(samples.subarray(at, at + MOMENT_SAMPLES)));
  }
  return most;
}

export class Microphone {
  #context;
  #analyser;
  #source;
  #stream;

  get live() {
    return this.#stream?.getAudioTracks()[0].readyState === "live";
  }

  get deviceId() {
    return this.#stream.getAudioTracks()[0].getSettings().deviceId;
  }

  async open(deviceId) {
    this.close();
    this.#context ??= new AudioContext();
    this.#context.resume();
    this.#stream = await navigator.mediaDevices.getUserMedia({
      // Filters made for calls cut quiet sounds and pauses' edges, which are what is scored.
      audio: {
        deviceId: deviceId ? { exact: deviceId } : undefined,
        channelCount: 1,
        echoCancellation: false,
        noiseSuppression: false,
        autoGainControl: false,
      },
    });
    this.#analyser = this.#context.createAnalyser();
    this.#source = this.#context.createMediaStreamSource(this.#stream);
    this.#source.connect(this.#analyser);
  }

  close() {
    this.#source?.disconnect();
    this.#stream?.getTracks().forEach((track) => track.stop());
  }

  async devices() {
    const all = await navigator.mediaDevices.enumerateDevices();
    return all.filter((device) => device.kind === "audioinput");
  }

  level() {
    if (!this.live) return 0;
    const samples = new Float32Array(this.#analyser.fftSize);
    this.#analyser.getFloatTimeDomainData(samples);
    return levelOf(samples);
  }

  /** Resolves once the tone is over, so that it is not in the recording. */
  async beep() {
    const tone = new OscillatorNode(this.#context, { frequency: 660 });
    tone.connect(new GainNode(this.#context, { gain: 0.1 })).connect(this.#context.destination);
    tone.start();
    tone.stop(this.#context.currentTime + 0.15);
    await new Promise((resolve) => setTimeout(resolve, 300));
  }

  /** `stopped` resolves after the last piece, whether we stop it or the device goes away. */
  record(onPiece) {
    const recorder = new MediaRecorder(this.#stream, { audioBitsPerSecond: 64000 });
    recorder.ondataavailable = ({ data }) => data.size && onPiece(data);
    const stopped = new Promise((resolve) => (recorder.onstop = resolve));
    recorder.start(PIECE_MS);
    return { recorder, stopped };
  }
}

export function explain(error) {
  const advice = {
    NotAllowedError:
      "The browser is not allowed to use the microphone. Allow it in the settings beside the " +
      "address bar, then try again.",
    NotFoundError: "No microphone was found. Plug one in, then try again.",
    NotReadableError: "Another program is using the microphone. Close it, then try again.",
  };
  return advice[error.name] ?? `The microphone could not be opened (${error.message}).`;
}
