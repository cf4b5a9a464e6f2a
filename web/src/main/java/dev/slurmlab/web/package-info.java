/** The server of {@code serve}: HTTP in, JSON and pages out. */
@NullMarked
package dev.slurmlab.web;

import org.jspecify.annotations.NullMarked;
