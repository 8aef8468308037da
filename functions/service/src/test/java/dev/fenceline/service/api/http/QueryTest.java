package dev.fenceline.service.api.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fenceline.engine.Bounds;
import dev.fenceline.formats.value.Problem;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class QueryTest {
    @Test
    void aFlagIsNeverGuessed() {
        Query query = Query.parse("a=true&b=True&c=false&bare&d=yes");

        assertThat(Stream.of("a", "b", "c", "absent").map(query::flag)).containsExactly(true, true, false, false);
        assertThatThrownBy(() -> query.flag("bare")).isInstanceOf(Problem.class);
        assertThatThrownBy(() -> query.flag("d")).isInstanceOf(Problem.class);
    }

    @Test
    void aBoxIsTakenAsWebMapsGiveIt() {
        assertThat(Query.parse("bbox=170, -10, 190, 10").bbox()).isEqualTo(new Bounds(170, -10, -170, 10));
        assertThat(Query.parse("bbox=-400,-10,400,10").bbox()).isEqualTo(new Bounds(-180, -10, 180, 10));
    }
}
