"""Video and audio channels. NumPy has the frames that were encoded, and Web Audio's analyser."""

import subprocess
import unittest
import wave

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from toys import ShaderTest, channel

RATE = 44100
# Alpha has the channel's time.
FETCH = "o = vec4(texelFetch(iChannel0, i, 0).rgb, iChannelTime[0]);"


class MediaTest(ShaderTest):
    def ffmpeg(self, *arguments, data=None):
        command = ["ffmpeg", "-y", "-loglevel", "error", *arguments]
        done = subprocess.run(command, cwd=self.folder, input=data, stdout=subprocess.PIPE)
        self.assertEqual(done.returncode, 0)
        return done.stdout

    def encode(self, name, *options, count=40, rate="10"):
        """Random frames of 6 by 4, kept exactly unless the options choose another codec."""
        frames = self.random.integers(0, 256, (count, 4, 6, 3), np.uint8)
        source = ["-f", "rawvideo", "-pixel_format", "rgb24", "-video_size", "6x4"]
        source += ["-framerate", rate, "-i", "pipe:0", "-c:v", "libx264rgb", "-qp", "0", "-g", "7"]
        self.printed = self.ffmpeg(*source, *options, name, data=frames.tobytes())
        return frames / 255


class Video(MediaTest):
    def check(self, frames, rate, steps, start_time=0, frame_rate=60):
        drawn = self.frames(6, 4, steps, start_time=start_time, frame_rate=frame_rate)
        for step, picture in enumerate(drawn):
            place = round((start_time + step / frame_rate) * rate, 9) % len(frames)
            assert_allclose(picture[..., :3], frames[int(place)], atol=1e-6, err_msg=f"{step}")
            assert_allclose(picture[..., 3], place / rate, atol=1e-6)

    def test_frames_follow_the_time_and_loop(self):
        frames = self.encode("clip.mp4")
        self.export(FETCH, channel("video", "/media/a/clip.mp4", vflip="true"))
        self.check(frames[:, ::-1], 10, 16, start_time=3.7, frame_rate=30)
        self.export(FETCH, channel("video", "clip.mp4"))
        self.check(frames, 10, 5, start_time=-1.25, frame_rate=1)

    def test_a_rate_that_is_a_fraction_and_a_late_first_timestamp(self):
        frames = self.encode("clip.mov", "-output_ts_offset", "2", rate="30000/1001")
        self.export(FETCH, channel("video", "clip.mov"))
        self.check(frames, 30000 / 1001, 4, start_time=0.8)

    def test_a_held_frame_is_found_from_anywhere(self):
        drop = ("-vf", "select='not(between(n,11,29))'", "-fps_mode", "vfr")
        frames = self.encode("clip.mkv", *drop)
        frames[11:30] = frames[10]
        self.export(FETCH, channel("video", "clip.mkv"))
        self.check(frames, 10, 4, start_time=2.8, frame_rate=10)

    def test_a_recording_that_states_no_length(self):
        frames = self.encode("pipe:1", "-f", "matroska")
        (self.folder / "clip.mkv").write_bytes(self.printed)
        self.export(FETCH, channel("video", "clip.mkv"))
        self.check(frames, 10, 3, start_time=3.8, frame_rate=10)

    def test_a_phones_rotation_and_srgb(self):
        frames = self.encode("plain.mp4")
        data = bytearray((self.folder / "plain.mp4").read_bytes())
        # The track's matrix, for a quarter turn clockwise.
        matrix = data.index(b"tkhd") + 44
        data[matrix : matrix + 20] = np.array([0, 65536, 0, -65536, 0], ">i4").tobytes()
        (self.folder / "clip.mp4").write_bytes(data)
        self.export(
            FETCH + "o.a = dot(iChannelResolution[0], vec3(100, 10, 1));",
            channel("video", "clip.mp4", srgb="true"),
        )
        drawn = self.draw(4, 6)
        turned = np.rot90(frames[0], -1)
        linear = np.where(turned <= 0.04045, turned / 12.92, ((turned + 0.055) / 1.055) ** 2.4)
        assert_allclose(drawn[..., :3], linear, atol=1 / 255)
        assert_array_equal(drawn[..., 3], 461)

    def test_any_name_is_a_file(self):
        frames = self.encode("clip.mp4", count=2)
        for name in ("-i.mp4", "concat:a|b.mp4", "a b'%d$(c).MP4"):
            (self.folder / name).write_bytes((self.folder / "clip.mp4").read_bytes())
            self.export(FETCH, channel("video", name))
            assert_allclose(self.draw(6, 4)[..., :3], frames[0], atol=1e-6)

    def test_nothing_outside_the_folder_is_played(self):
        self.encode("private.mp4", count=2)
        (self.folder / "toy").mkdir()
        (self.folder / "toy" / "link.mp4").symlink_to("../private.mp4")
        self.export(FETCH, channel("video", "link.mp4"), name="toy/toy.json")
        self.assertIn("outside", self.refused("toy/toy.json"))
        (self.folder / "toy" / "list.mp4").write_text("ffconcat version 1.0\nfile link.mp4\n")
        self.export(FETCH, channel("video", "list.mp4"), name="toy/toy.json")
        self.assertIn("is no video or audio", self.refused("toy/toy.json"))
        for path in ("../private.mp4", str(self.folder / "private.mp4")):
            self.export(FETCH, channel("video", path), name="toy/toy.json")
            self.draw(name="toy/toy.json")
            self.assertIn("stands in", self.notes)


def analysed(samples, time):
    """The two rows as bytes, from an AnalyserNode read 60 times a second from the start."""
    padded = np.concatenate([np.zeros(2048), samples])
    smoothed = np.zeros(512)
    for reading in range(int(round(time * 60, 6)) + 1):
        window = padded[reading * RATE // 60 :][:2048]
        spectrum = np.abs(np.fft.rfft(window * np.blackman(2049)[:-1]))[:512] / 2048
        smoothed = 0.8 * smoothed + 0.2 * spectrum
    levels = [255 / 70 * (20 * np.log10(smoothed) + 100), 128 * (1 + window[:512])]
    return np.floor(np.clip(levels, 0, 255))


class Audio(MediaTest):
    def setUp(self):
        super().setUp()
        time = np.arange(25 * RATE // 2) / RATE
        left = 0.5 * np.sin(2 * np.pi * 200 * time**1.5) * (time % 1 < 0.6)
        stereo = np.round(32767 * np.stack([left, self.random.normal(0, 0.02, left.size)], axis=1))
        self.samples = stereo.mean(axis=1) / 32768
        with wave.open(str(self.folder / "song.wav"), "wb") as file:
            file.setparams((2, 2, RATE, 0, "NONE", ""))
            file.writeframes(stereo.astype("<i2").tobytes())

    def test_spectrum_and_waveform_across_a_seek_and_the_loop(self):
        self.export(FETCH, channel("music", "/media/a/song.wav", vflip="true"))
        for step, drawn in enumerate(self.frames(512, 2, 8, start_time=9.55, frame_rate=2)):
            time = (9.55 + step / 2) % 12.5
            levels = np.round(255 * drawn[..., 0])
            expected = analysed(self.samples, time)
            # A level on the very edge of a step may fall either way.
            assert_allclose(levels, expected, atol=1)
            self.assertGreater((levels == expected).mean(), 0.99)
            assert_allclose(drawn[0, 0, 1:], (0, 0, time), atol=1e-5)

    def test_compressed_audio_is_a_function_of_time(self):
        self.ffmpeg("-i", "song.wav", "-ar", "48000", "song.mp3")
        self.export(FETCH, channel("music", "song.mp3"))
        played = self.draw(512, 2, steps=9, start_time=8.25, frame_rate=4)
        assert_array_equal(self.draw(512, 2, start_time=10.25), played)
        peak = analysed(self.samples, 10.25)[0] == 255
        self.assertTrue(peak.any())
        self.assertGreater(played[0, peak, 0].min(), 0.95)

    def test_a_file_without_the_stream(self):
        self.export(FETCH, channel("video", "song.wav"))
        self.assertIn("song.wav has no video", self.refused())


if __name__ == "__main__":
    unittest.main()
