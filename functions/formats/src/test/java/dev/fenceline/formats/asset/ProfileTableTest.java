package dev.fenceline.formats.asset;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fenceline.formats.file.FileNote;
import dev.fenceline.formats.file.Source;
import dev.fenceline.formats.value.Problem;
import dev.fenceline.formats.value.Warning;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ProfileTableTest {
    private static final AssetProfile VAN =
            new AssetProfile("Van, blue", List.of("cold", "big"), "{\"a\":1}", 90.5, 600L);

    @ParameterizedTest
    @ValueSource(
            strings = {
                "asset_id,name,tags,event_data,max_speed_kph,offline_after_seconds\n7,`Van, blue`,cold;big,`{``a``: 1}`,90.5,600\n8,,,,,",
                """
                Our fleet\r
                \r
                ID;Vehicle name;Tags;Event data;Max speed (km/h);Offline after [s]\r
                7.0;Van, blue;cold, big;`{``a``:1}`;90,5;600 s\r
                8;;n/a;-;NaN;null\r
                8;;;;;\r
                """
            })
    void aTableAsPeopleSaveIt(String csv) {
        ProfileTable table = read(csv.replace('`', '"'));

        assertThat(table.profiles()).isEqualTo(Map.of("7", VAN, "8", AssetProfile.NONE));
        assertThat(table.fields()).isEqualTo(ProfilePatch.FIELDS);
        assertThat(table.notes()).isEmpty();
    }

    @Test
    void aColumnThatIsNotReadIsNamed() {
        ProfileTable table = read("asset_id,vin,tags,Max speed (mph)\nvan,1HG,cold,60");

        assertThat(table.profiles())
                .isEqualTo(Map.of("van", new AssetProfile(null, List.of("cold"), null, null, null)));
        assertThat(table.fields()).containsExactly("tags");
        assertThat(table.notes())
                .singleElement()
                .extracting(Warning::message)
                .asString()
                .contains("'vin', 'Max speed (mph)'");
    }

    @Test
    void aRowOfTotalsIsNoAsset() {
        ProfileTable table = read("asset_id,name,max_speed_kph\ntotal,Fuel truck,90\nvan,,80\nTotal,,170\n```");

        assertThat(table.profiles()).containsOnlyKeys("total", "van");
        assertThat(table.notes()).extracting(Warning::code).containsExactly(FileNote.TOTAL_ROW, FileNote.TOTAL_ROW);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            name,tags/Van,cold                    | No column is named asset_id
            asset_id,colour/van,red               | No column is one of name
            id,vehicle_id,name/1,van,Van          | More than one column could be asset_id
            asset_id,name                         | no row
            asset_id,tags/van,a/van,b             | line 3: The asset 'van' is on an earlier line
            asset_id,tags/van,a,b                 | line 2: The row has 3 cells
            asset_id,name/,Van                    | line 2: asset_id is missing
            asset_id,name/3.56938E+14,Van         | rounded by a spreadsheet
            asset_id,event_data/van,north         | line 2: event_data must be a JSON object
            asset_id,offline_after_seconds/van,10 | line 2: offline_after_seconds must be
            """)
    void aDoubtfulTableIsRefusedWithItsCause(String lines, String cause) {
        assertThatThrownBy(() -> read(lines.replace('/', '\n')))
                .isInstanceOf(Problem.class)
                .hasMessageContaining(cause);
    }

    @Test
    void aDamagedTableIsReadOrRefused() {
        var random = new Random(7);
        String clean = "asset_id,name,tags,event_data,max_speed_kph\nvan,Van,\"[\"\"a\"\"]\",{},90\ncar,Car,b;c,,\n";
        for (int round = 0; round < 1_000; round++) {
            var damaged = new StringBuilder(clean);
            for (int edit = 0; edit < 3; edit++) {
                damaged.setCharAt(random.nextInt(clean.length()), ",;\n\"[]{}e9-\t\0".charAt(random.nextInt(13)));
            }
            try {
                assertThat(read(damaged.toString()).profiles()).isNotEmpty();
            } catch (Problem problem) {
                assertThat(problem.detail()).startsWith("fleet.csv").doesNotContain("Exception");
            }
        }
    }

    private static ProfileTable read(String csv) {
        return ProfileTable.read(Source.of("fleet.csv", csv.getBytes(UTF_8)), List.of());
    }
}
