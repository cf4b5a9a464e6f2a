/** Three example plugins. */
@NullMarked
package org.example.slurmlab;

import org.jspecify.annotations.NullMarked;
