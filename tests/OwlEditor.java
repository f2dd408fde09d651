import java.io.File;
import java.util.List;
import java.util.stream.Stream;
import org.semanticweb.owlapi.apibinding.OWLManager;
import org.semanticweb.owlapi.formats.FunctionalSyntaxDocumentFormat;
import org.semanticweb.owlapi.formats.RDFXMLDocumentFormat;
import org.semanticweb.owlapi.formats.TurtleDocumentFormat;
import org.semanticweb.owlapi.io.StringDocumentSource;
import org.semanticweb.owlapi.model.*;

/**
 * Changes a file through the library that Protégé uses. After the file come steps of two words each:
 * add AXIOMS and remove AXIOMS, in functional syntax; delete, disable and enable RULE; rdfxml and turtle FILE, to save.
 */
public class OwlEditor {
    static final OWLDataFactory FACTORY = OWLManager.getOWLDataFactory();
    static final OWLAnnotationProperty ENABLED =
            FACTORY.getOWLAnnotationProperty("http://swrl.stanford.edu/ontologies/3.3/swrla.owl#isRuleEnabled");
    static final String PREFIXES = """
            Prefix(:=<http://example.org/>) Prefix(lg:=<https://w3id.org/loregraph/ontology#>)
            Prefix(skos:=<http://www.w3.org/2004/02/skos/core#>) Prefix(var:=<urn:swrl:var#>)
            Prefix(term:=<https://w3id.org/loregraph/id/term/>) Prefix(schema:=<https://schema.org/>)
            """;

    public static void main(String[] arguments) throws Exception {
        OWLOntology ontology =
                OWLManager.createOWLOntologyManager().loadOntologyFromOntologyDocument(new File(arguments[0]));
        for (int at = 1; at < arguments.length; at += 2) {
            String step = arguments[at], value = arguments[at + 1];
            switch (step) {
                case "add" -> ontology.addAxioms(axioms(value));
                case "remove" -> axioms(value).forEach(axiom -> remove(ontology, axiom));
                case "delete" -> remove(ontology, rule(ontology, value));
                case "disable", "enable" -> tick(ontology, rule(ontology, value), step.equals("enable"));
                case "rdfxml" -> ontology.saveOntology(new RDFXMLDocumentFormat(), IRI.create(new File(value)));
                case "turtle" -> ontology.saveOntology(new TurtleDocumentFormat(), IRI.create(new File(value)));
                default -> throw new IllegalArgumentException(step);
            }
        }
    }

    static List<OWLAxiom> axioms(String text) throws Exception {
        var source = new StringDocumentSource(
                PREFIXES + "Ontology(" + text + ")", "string:axioms", new FunctionalSyntaxDocumentFormat(), null);
        return OWLManager.createOWLOntologyManager().loadOntologyFromOntologyDocument(source).axioms().toList();
    }

    static void remove(OWLOntology ontology, OWLAxiom axiom) {
        if (!ontology.containsAxiom(axiom)) throw new IllegalArgumentException("The file lacks " + axiom);
        ontology.removeAxiom(axiom);
    }

    static SWRLRule rule(OWLOntology ontology, String name) {
        OWLAnnotation label = FACTORY.getRDFSLabel(name);
        return ontology.axioms(AxiomType.SWRL_RULE).filter(r -> r.annotations().anyMatch(label::equals)).findAny().get();
    }

    static void tick(OWLOntology ontology, SWRLRule rule, boolean enabled) {
        Stream<OWLAnnotation> others = rule.annotations().filter(note -> !note.getProperty().equals(ENABLED));
        OWLAnnotation ticked = FACTORY.getOWLAnnotation(ENABLED, FACTORY.getOWLLiteral(enabled));
        remove(ontology, rule);
        ontology.addAxiom(
                FACTORY.getSWRLRule(rule.bodyList(), rule.headList(), Stream.concat(others, Stream.of(ticked)).toList()));
    }
}
