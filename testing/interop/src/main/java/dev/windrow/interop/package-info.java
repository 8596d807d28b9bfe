/**
 * Runs real Hudi on Spark and the {@code windrow} command, each in a process of its own, for tests
 * and benchmarks. The system property {@code windrow.root} names the project's folder.
 */
@NullMarked
package dev.windrow.interop;

import org.jspecify.annotations.NullMarked;
