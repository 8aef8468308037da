/** Puts records on the stream that feeds the evaluator. */
@NullMarked
package dev.fenceline.service.pipeline.stream;

import org.jspecify.annotations.NullMarked;
