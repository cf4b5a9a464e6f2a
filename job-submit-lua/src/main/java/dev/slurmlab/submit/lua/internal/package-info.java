/** job_submit/lua. Only its factory is public, because ServiceLoader needs that. */
@NullMarked
package dev.slurmlab.submit.lua.internal;

import org.jspecify.annotations.NullMarked;
