package dev.slurmlab.formats.internal.text;

import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.nio.charset.StandardCharsets;

/** Recognises how text was packed and encoded. Streams given here support mark and reset. */
final class Encodings {
    private static final int SAMPLE = 16;

    private Encodings() {}

    /** The program that packed the bytes, or nothing. */
    static String packer(InputStream bytes) throws IOException {
        String magic = new String(peek(bytes, 10), StandardCharsets.ISO_8859_1);
        if (magic.startsWith("\037\213\010")) {
            return "gzip";
        } else if (magic.startsWith("BZh") && magic.endsWith("1AY&SY")) {
            return "bzip2";
        } else if (magic.startsWith("\3757zXZ")) {
            return "xz";
        } else if (magic.startsWith("\050\265\057\375")) {
            return "zstd";
        }
        return magic.startsWith("PK\003\004") ? "zip" : "";
    }

    /** Drops a byte-order mark, and turns UTF-16 into UTF-8. */
    static InputStream withoutUtf16(InputStream bytes) throws IOException {
        String start = new String(peek(bytes, SAMPLE), StandardCharsets.ISO_8859_1);
        if (start.startsWith("\357\273\277")) {
            bytes.skipNBytes(3);
        } else if (start.startsWith("\377\376") || start.startsWith("\376\377")) {
            return asUtf8(bytes, StandardCharsets.UTF_16);
        } else if (start.matches("(?:[^\\x00]\\x00){2,}")) {
            return asUtf8(bytes, StandardCharsets.UTF_16LE);
        } else if (start.matches("(?:\\x00[^\\x00]){2,}")) {
            return asUtf8(bytes, StandardCharsets.UTF_16BE);
        }
        return bytes;
    }

    /** Decodes UTF-8, taking each byte that is not part of a valid sequence as Latin-1. */
    static String decode(byte[] bytes, int from, int length) {
        String text = new String(bytes, from, length, StandardCharsets.UTF_8);
        if (text.indexOf(0xFFFD) < 0) {
            return text;
        }
        CharBuffer chars = CharBuffer.allocate(length);
        new LenientDecoder().decode(ByteBuffer.wrap(bytes, from, length), chars, true);
        return chars.flip().toString();
    }

    /** Decodes a stream as {@link #decode} does. */
    static Reader lenientReader(InputStream bytes) {
        return new InputStreamReader(bytes, new LenientDecoder().streaming());
    }

    static byte[] peek(InputStream bytes, int count) throws IOException {
        bytes.mark(count);
        byte[] start = bytes.readNBytes(count);
        bytes.reset();
        return start;
    }

    private static InputStream asUtf8(InputStream bytes, Charset charset) {
        Reader chars = new InputStreamReader(bytes, charset);
        return new BufferedInputStream(new InputStream() {
            private final char[] chunk = new char[8193];
            private InputStream ready = InputStream.nullInputStream();

            @Override
            public int read() throws IOException {
                return fill() ? ready.read() : -1;
            }

            @Override
            public int read(byte[] into, int from, int length) throws IOException {
                return fill() ? ready.read(into, from, length) : -1;
            }

            @Override
            public void close() throws IOException {
                chars.close();
            }

            private boolean fill() throws IOException {
                if (ready.available() > 0) {
                    return true;
                }
                int count = chars.read(chunk, 0, chunk.length - 1);
                if (count <= 0) {
                    return false;
                }
                if (Character.isHighSurrogate(chunk[count - 1])) {
                    count += Math.max(0, chars.read(chunk, count, 1));
                }
                ready = new ByteArrayInputStream(new String(chunk, 0, count).getBytes(StandardCharsets.UTF_8));
                return true;
            }
        });
    }

    private static final class LenientDecoder {
        private final CharsetDecoder utf8 = StandardCharsets.UTF_8.newDecoder();

        CoderResult decode(ByteBuffer in, CharBuffer out, boolean last) {
            CoderResult result = utf8.decode(in, out, last);
            while (result.isError() && out.hasRemaining()) {
                out.put((char) (in.get() & 0xFF));
                result = utf8.decode(in, out, last);
            }
            return result.isError() ? CoderResult.OVERFLOW : result;
        }

        CharsetDecoder streaming() {
            return new CharsetDecoder(StandardCharsets.UTF_8, 1, 1) {
                @Override
                protected CoderResult decodeLoop(ByteBuffer in, CharBuffer out) {
                    return LenientDecoder.this.decode(in, out, false);
                }
            }.onMalformedInput(java.nio.charset.CodingErrorAction.REPLACE);
        }
    }
}
