/** The routes that set the profiles of assets. */
@NullMarked
package dev.fenceline.service.api.profiles;

import org.jspecify.annotations.NullMarked;
