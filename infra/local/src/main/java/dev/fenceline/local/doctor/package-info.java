/** Checks an AWS account before a deploy, and a stack after one. */
@NullMarked
package dev.fenceline.local.doctor;

import org.jspecify.annotations.NullMarked;
