package dev.slurmlab.formats.text;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PushbackReader;
import java.io.Reader;
import java.io.StringReader;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.mozilla.universalchardet.UniversalDetector;

/**
 * Turns one of the user's files into characters. ASCII is alike in every encoding, so the choice is put off until the
 * first byte that is not ASCII, however late that comes. Opening a large file then reads no more of it than is wanted.
 */
final class Decoder {
    private static final int CHUNK = 1 << 15;

    /** It has a character for nearly every byte, and valid UTF-8 never leaves the detector in doubt. */
    private static final Charset UNDETECTED = Charset.forName("windows-1252");

    private final boolean named;
    private volatile @Nullable Charset charset;

    /** Without a charset, it is detected once for all the openings of the file. */
    Decoder(Optional<Charset> charset) {
        this.named = charset.isPresent();
        this.charset = charset.orElse(null);
    }

    /** {@code bytes} supports mark and reset. */
    Reader open(InputStream bytes) {
        return new Characters(bytes);
    }

    private Charset charsetAt(InputStream bytes) throws IOException {
        Charset known = charset;
        if (known == null) {
            bytes.mark(CHUNK);
            byte[] sample = bytes.readNBytes(CHUNK);
            bytes.reset();
            for (int at = 0; at < sample.length; at++) {
                // The detector holds that UTF-8 has no shift or escape codes, but a name may have colours.
                sample[at] = sample[at] == 0x0E || sample[at] == 0x0F || sample[at] == 0x1B ? (byte) ' ' : sample[at];
            }
            String name = UniversalDetector.detectCharset(new ByteArrayInputStream(sample));
            known = name != null && Charset.isSupported(name) ? Charset.forName(name) : UNDETECTED;
            charset = known;
        }
        return known;
    }

    private final class Characters extends Reader {
        private final InputStream bytes;
        private final byte[] chunk = new byte[CHUNK];
        private Reader current = Reader.nullReader();
        private boolean chosen;

        Characters(InputStream bytes) {
            this.bytes = bytes;
        }

        @Override
        public int read(char[] into, int from, int length) throws IOException {
            int count = current.read(into, from, length);
            while (count < 0 && !chosen && advance()) {
                count = current.read(into, from, length);
            }
            return count;
        }

        @Override
        public void close() throws IOException {
            bytes.close();
        }

        private boolean advance() throws IOException {
            bytes.mark(CHUNK);
            String text = new String(chunk, 0, bytes.readNBytes(chunk, 0, CHUNK), StandardCharsets.US_ASCII);
            // UTF-16 may hold nothing but ASCII and zeros. A named encoding must not garble the plain files beside it.
            int other = named && text.indexOf(0) >= 0 ? 0 : text.indexOf('\uFFFD');
            if (other < 0) {
                current = new StringReader(text);
                return !text.isEmpty();
            }
            // The detector does best with whole lines.
            int plain = text.lastIndexOf('\n', other - 1) + 1;
            bytes.reset();
            bytes.skipNBytes(plain);
            chosen = plain == 0;
            current = chosen
                    ? withoutByteOrderMark(new InputStreamReader(bytes, charsetAt(bytes)))
                    : new StringReader(text.substring(0, plain));
            return true;
        }
    }

    private static Reader withoutByteOrderMark(Reader characters) throws IOException {
        PushbackReader text = new PushbackReader(characters);
        int first = text.read();
        if (first >= 0 && first != '\uFEFF') {
            text.unread(first);
        }
        return text;
    }
}
