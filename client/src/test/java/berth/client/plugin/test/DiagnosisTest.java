package berth.client.plugin.test;

import static org.assertj.core.api.Assertions.assertThat;

import berth.model.rest.cluster.PluginSettingsJson;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DiagnosisTest {
    private static final Diagnosis DEFAULTS =
            new Diagnosis(new PluginSettingsJson(null, null, null, null, null, null, null));
    private static final Diagnosis ALL_SET =
            new Diagnosis(new PluginSettingsJson(null, false, true, "{uuid}", false, false, true));

    @ParameterizedTest
    @CsvSource(textBlock = """
            CreateSnapshot,          DEADLINE_EXCEEDED, timeouts.CreateSnapshot=10m,  timeouts.CreateSnapshot=10m
            NodeStageVolume,         '',                timeouts.NodeStageVolume=10m, timeouts.NodeStageVolume=10m
            NodeStageVolume,         ABORTED,           timeouts.NodeStageVolume=10m, timeouts.NodeStageVolume=10m
            DeleteVolume,            ABORTED,           serial=true,                  timeouts.DeleteVolume=10m
            ControllerPublishVolume, NOT_FOUND,         nodeLocal=true,
            CreateVolume,            INVALID_ARGUMENT,  volumeName=pvc-{uuid},
            CreateVolume,            ALREADY_EXISTS,    volumeName={uuid},
            CreateSnapshot,          INVALID_ARGUMENT,  ,
            NodePublishVolume,       ALREADY_EXISTS,    ,
            CreateVolume,            OUT_OF_RANGE,      ,
            CreateVolume,            INTERNAL,          ,
            """)
    void aFailedCallPointsToASettingThatIsNotYetInForce(String rpc, String code, String byDefault, String whenSet) {
        Symptom symptom = new Symptom("It failed.", "driver-refused", rpc, code, "");
        assertThat(DEFAULTS.of(symptom).setting()).isEqualTo(byDefault);
        assertThat(ALL_SET.of(symptom).setting()).isEqualTo(whenSet);
    }

    @ParameterizedTest
    @CsvSource({
        "plugin, Start the driver",
        "slot, attach limit",
        "workload, Stop the process",
        "retry, can reach its storage"
    })
    void whatIsWaitedForComesBeforeTheLastError(String waitingFor, String remedy) {
        Symptom symptom = new Symptom("Not done.", "", "NodeStageVolume", "UNAVAILABLE", waitingFor);
        assertThat(DEFAULTS.of(symptom).text()).contains(remedy);
    }
}
