/** What an asset did between fences: its stops and trips, its distance in each fence, and how soon it will arrive. */
@NullMarked
package dev.fenceline.engine.journeys;

import org.jspecify.annotations.NullMarked;
