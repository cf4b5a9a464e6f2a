package dev.slurmlab.select.common.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Settings;
import org.junit.jupiter.api.Test;

class ConsumablesTest {
    private static Consumables read(String value) {
        return Consumables.of(Settings.of("SelectTypeParameters=" + value));
    }

    @Test
    void readsTheUnitAndMemoryAmongFlags() {
        assertThat(read("CR_LLN,cr_socket_memory")).isEqualTo(new Consumables(Consumables.Unit.SOCKET, true));
        assertThat(read("CR_CPU")).isEqualTo(new Consumables(Consumables.Unit.CPU, false));
        assertThat(read("CR_Memory")).isEqualTo(new Consumables(Consumables.Unit.UNSTATED, true));
        assertThat(Consumables.of(Settings.NONE)).isEqualTo(new Consumables(Consumables.Unit.UNSTATED, false));
    }

    @Test
    void refusesUnknownAndRepeatedValues() {
        assertThatThrownBy(() -> read("CR_Board"))
                .isInstanceOf(InputException.class)
                .hasMessageContaining("CR_Board");
        assertThatThrownBy(() -> read("CR_Memory,CR_Core"))
                .isInstanceOf(InputException.class)
                .hasMessageContaining("twice");
    }
}
