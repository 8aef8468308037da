/** The bytes and JSON that every stored form is built from. */
@NullMarked
package dev.fenceline.service.codec;

import org.jspecify.annotations.NullMarked;
