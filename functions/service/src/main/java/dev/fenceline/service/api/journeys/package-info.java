/** Stops, trips and distances, as the API and the commands show them. */
@NullMarked
package dev.fenceline.service.api.journeys;

import org.jspecify.annotations.NullMarked;
