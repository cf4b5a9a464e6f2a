package dev.slurmlab.cli;

import com.google.common.base.Throwables;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.util.Objects;

/** Puts a failure of the file system into words: Java gives the commonest ones no reason but their class. */
final class FileFaults {
    private FileFaults() {}

    static String describe(IOException failure) {
        String message = Objects.requireNonNullElse(failure.getMessage(), "a file cannot be read or written");
        Throwable root = Throwables.getRootCause(failure);
        return root instanceof FileSystemException fault && fault.getReason() == null
                ? message + reason(fault)
                : message;
    }

    private static String reason(FileSystemException fault) {
        if (fault instanceof AccessDeniedException) {
            return ": permission denied";
        }
        if (fault instanceof NoSuchFileException) {
            return ": no such file or folder";
        }
        if (fault instanceof FileAlreadyExistsException || fault instanceof NotDirectoryException) {
            return ": a file is in the way";
        }
        return fault instanceof DirectoryNotEmptyException ? ": the folder is not empty" : "";
    }
}
