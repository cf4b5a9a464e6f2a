package dev.slurmlab.api.site;

/**
 * Some of a node's GRES, and where they sit.
 *
 * @param socket the one whose cores are near them, counted from 0; or {@link #ANY_SOCKET}
 */
public record Device(Gres gres, int socket) {
    public static final int ANY_SOCKET = -1;

    /** As scontrol writes it: {@code gpu:a100:2(S:1)}. */
    @Override
    public String toString() {
        return gres + (socket == ANY_SOCKET ? "" : "(S:" + socket + ")");
    }
}
